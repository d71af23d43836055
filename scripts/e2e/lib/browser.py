"""Headless Chromium, driven through its DevTools pipe, so that keys and clicks are real ones."""
import base64
import json
import os
import subprocess
import time
from pathlib import Path
from typing import Any

KEY_CODES = {"Tab": 9, "Enter": 13}


class Browser:
    def __init__(self, profile: Path) -> None:
        flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
                 "--disable-sync", "--disable-background-networking", "--disable-component-update",
                 "--remote-debugging-pipe", f"--user-data-dir={profile}"]
        if os.geteuid() == 0:
            flags.append("--no-sandbox")
        # Chromium reads its commands from descriptor 3, and answers on 4.
        self.process = subprocess.Popen(
            ["sh", "-c", 'exec chromium "$@" 3<&0 4>&1 </dev/null >chromium.log 2>&1', "-", *flags],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)
        self.unread = b""
        self.serial = 0
        self.errors: list[str] = []
        self.session: dict[str, str] = {}
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        self.call("Runtime.enable")
        self.call("Emulation.setFocusEmulationEnabled", enabled=True)

    def close(self) -> None:
        assert self.process.stdin
        self.process.stdin.close()  # at which Chromium ends
        self.process.wait()

    def receive(self) -> Any:
        assert self.process.stdout
        while b"\0" not in self.unread:
            more = self.process.stdout.read(1 << 20)
            assert more, Path("chromium.log").read_text()
            self.unread += more
        message, self.unread = self.unread.split(b"\0", 1)
        return json.loads(message)

    def call(self, method: str, **params: Any) -> Any:
        assert self.process.stdin
        self.serial += 1
        command = {"id": self.serial, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(command).encode() + b"\0")
        while (message := self.receive()).get("id") != self.serial:
            if message.get("method") == "Runtime.exceptionThrown":
                self.errors.append(str(message["params"]))
        if "error" in message:
            raise RuntimeError(message["error"])
        return message["result"]

    def js(self, expression: str) -> Any:
        """In the expression, $(SELECTOR) is an element, and $$(SELECTOR) a list of them."""
        reply = self.call("Runtime.evaluate", expression=expression, returnByValue=True,
                          includeCommandLineAPI=True)
        assert "exceptionDetails" not in reply, f"{expression}: {reply}"
        return reply["result"].get("value")

    def wait_for(self, expression: str) -> None:
        deadline = time.monotonic() + 60
        while time.monotonic() < deadline:
            try:
                if self.js(f"document.readyState === 'complete' && ({expression})"):
                    return
            except RuntimeError:
                pass  # between two pages
            time.sleep(0.02)
        raise AssertionError(f"never true: {expression}")

    def open(self, page: Path, width: int = 1280, scheme: str = "light") -> None:
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=800,
                  deviceScaleFactor=1, mobile=False)
        self.call("Emulation.setEmulatedMedia",
                  features=[{"name": "prefers-color-scheme", "value": scheme}])
        for url in ("about:blank", page.resolve().as_uri()):
            self.call("Page.navigate", url=url)
            self.wait_for(f"location.href === {json.dumps(url)}")

    def press(self, key: str) -> None:
        for kind in ("keyDown", "keyUp"):
            self.call("Input.dispatchKeyEvent", type=kind, key=key,
                      windowsVirtualKeyCode=KEY_CODES[key], text="\r" if key == "Enter" else "")

    def click(self, selector: str) -> None:
        element = f"$({json.dumps(selector)})"
        self.js(f"{element}.scrollIntoView({{block: 'center'}})")
        box = self.js(f"{element}.getBoundingClientRect().toJSON()")
        for kind in ("mousePressed", "mouseReleased"):
            self.call("Input.dispatchMouseEvent", type=kind, button="left", clickCount=1,
                      x=box["x"] + box["width"] / 2, y=box["y"] + box["height"] / 2)

    def save(self, path: Path) -> None:
        """What is on the screen as a .png, or the printed page as a .pdf."""
        method = "Page.printToPDF" if path.suffix == ".pdf" else "Page.captureScreenshot"
        path.write_bytes(base64.b64decode(self.call(method)["data"]))
