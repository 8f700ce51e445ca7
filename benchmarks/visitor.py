"""A visitor who speaks Streamlit's own protocol: a class of browsers would starve the server."""

import asyncio
import json
import random
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

import requests
from streamlit.proto.Alert_pb2 import Alert
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect

_SIDEBAR = 1
# How a page offers later work, and how a browser asks for it: today, and in the last release.
_HANDSHAKES = {"pending": "due", "draft": "drawn"}


class Visitor:
    """One open tab. Each action returns its wait: until the whole page has been sent back."""

    def __init__(self, url: str, socket: ClientConnection, address: str) -> None:
        self.url, self.socket, self.request = url, socket, BackMsg()
        state = self.request.rerun_script
        state.page_name, _, state.query_string = address.partition("?")
        self.session = ""
        self.errors: list[str] = []
        self.elements: list[tuple[bool, Any]] = []  # of the last run: in the sidebar, and what

    async def run(self) -> float:
        """Run the page, and follow its address as a browser would."""
        start = time.monotonic()
        await self.socket.send(self.request.SerializeToString())
        self.request.rerun_script.ClearField("widget_states")
        while not _is_last(message := await self._receive()):
            element = message.delta.new_element
            self.elements.append((message.metadata.delta_path[:1] == [_SIDEBAR], element))
            if element.alert.format == Alert.ERROR:
                self.errors.append(element.alert.body)
            elif element.HasField("exception") or message.HasField("page_not_found"):
                self.errors.append("The page failed.")
            if message.HasField("page_info_changed"):
                self.request.rerun_script.query_string = message.page_info_changed.query_string
            elif message.HasField("new_session"):
                self.session, self.elements = message.new_session.initialize.session_id, []
        if message.script_finished != ForwardMsg.FINISHED_SUCCESSFULLY:
            self.errors.append("The run did not finish.")
        return time.monotonic() - start

    async def finish_extras(self) -> None:
        """Ask, as a browser does, for the work that the page has left for later."""
        while not self.errors and self._ask_for_extras():
            await self.run()

    def _ask_for_extras(self) -> bool:
        for component in self._find("bidi_component", False):
            data = json.loads(component.json or "{}")
            for offer, reply in _HANDSHAKES.items():
                if isinstance(data, dict) and data.get(offer):
                    self._widget(component.id).json_value = json.dumps({reply: data[offer]})
                    return True
        return False

    async def move(self, rng: random.Random, label: str = "") -> float:
        """Move one of the sidebar's sliders, any or the one named, to a random value."""
        sliders = [s for s in self._find("slider", True) if label in s.label and not s.disabled]
        slider = rng.choice(sliders)
        state = self._widget(slider.id)
        if slider.options:
            state.string_array_value.data.append(rng.choice(slider.options))
        else:
            steps = round((slider.max - slider.min) / slider.step)
            value = slider.min + rng.randint(0, steps) * slider.step
            state.double_array_value.data.append(round(value, 9))
        return await self.run()

    async def click(self, label: str) -> float:
        """Press a button."""
        button = next(b for b in self._find("button", False) if label in b.label)
        self._widget(button.id).trigger_value = True
        return await self.run()

    async def upload(self, path: Path) -> float:
        """Give a file to the sidebar's first upload box."""
        start, asking = time.monotonic(), BackMsg()
        asking.file_urls_request.session_id = self.session
        asking.file_urls_request.file_names.append(path.name)
        await self.socket.send(asking.SerializeToString())
        while not (message := await self._receive()).HasField("file_urls_response"):
            pass
        (place,) = message.file_urls_response.file_urls
        await asyncio.to_thread(self._put, place.upload_url, path)
        state = self._widget(self._find("file_uploader", True)[0].id).file_uploader_state_value
        state.uploaded_file_info.add(name=path.name, file_id=place.file_id, file_urls=place)
        await self.run()
        if not any(path.name in box.options for box in self._find("selectbox", True)):
            self.errors.append(f"{path.name} is not on show.")
        return time.monotonic() - start

    def _put(self, address: str, path: Path) -> None:
        with requests.Session() as http:
            http.trust_env = False
            token = str(http.get(f"{self.url}/_stcore/health").cookies["_streamlit_xsrf"])
            file = {"file": (path.name, path.read_bytes())}
            sent = http.put(self.url + address, files=file, headers={"X-Xsrftoken": token})
            sent.raise_for_status()

    async def _receive(self) -> ForwardMsg:
        return ForwardMsg.FromString(await asyncio.wait_for(self.socket.recv(decode=False), 300))

    def _find(self, kind: str, in_sidebar: bool) -> list[Any]:
        found = (element for place, element in self.elements if place == in_sidebar)
        return [getattr(element, kind) for element in found if element.HasField(kind)]

    def _widget(self, name: str) -> Any:
        return self.request.rerun_script.widget_states.widgets.add(id=name)


def _is_last(message: ForwardMsg) -> bool:
    goes_on = message.script_finished == ForwardMsg.FINISHED_EARLY_FOR_RERUN
    return message.HasField("script_finished") and not goes_on


@asynccontextmanager
async def visiting(url: str, address: str) -> AsyncIterator[Visitor]:
    """Connect to the app, at an address such as ``convergence?seed=1``."""
    stream = url.replace("http", "ws") + "/_stcore/stream"
    async with connect(stream, max_size=None, proxy=None, open_timeout=120) as socket:
        yield Visitor(url, socket, address)
