"""The former name of ``jobs``."""

from pages.kit.server.jobs import computed, computed_once, progress_bar

__all__ = ["computed", "computed_once", "progress_bar"]
