# type: ignore
"""Former names that the page still uses."""

from pu_core.studies.penalties.candidates import Candidate
from pu_core.studies.penalties.decision import Decision
from pu_core.studies.penalties.fits import Fits, RatioFit

Candidate.cut_off = property(lambda self: self.threshold)
Candidate.flag = property(lambda self: self.flags)
RatioFit.f_held = property(lambda self: self.scores)
Fits.doubts = property(lambda self: self.warnings)
Decision.choices = property(lambda self: self.candidates)
Decision.advice = property(lambda self: self.support)
for _name in [*Fits.__annotations__, *(name for name in vars(Fits) if name[0] != "_")]:
    setattr(Decision, _name, property(lambda self, name=_name: getattr(self.fits, name)))
