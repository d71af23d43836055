"""The checks of audit-page.sh."""

import json
import subprocess
from pathlib import Path
from typing import Any

from browser import Browser

SHOWN = "$$('.case li').filter((row) => row.checkVisibility())"


def put(path: str, **metadata: Any) -> str:
    value = json.dumps({"metadata": {"uid": path, **metadata}})
    return json.dumps({"event": "put", "key": f"/registry/{path}", "value": value})


def write_page() -> None:
    events = [put(f"namespaces/team-{team}") for team in range(40)]
    for i in range(15000):
        path = f"configmaps/team-{i % 40}/owner-{i}"
        owner = {"apiVersion": "v1", "kind": "ConfigMap", "name": f"owner-{i}", "uid": path}
        events += [put(path), put(f"secrets/team-{i % 40}/<b>{i}", ownerReferences=[owner])]
    Path("primary").write_text("\n".join(events), encoding="utf-8")
    command = "syncrules audit primary --rules rules.yaml --format html".split()
    Path("audit.html").write_bytes(subprocess.run(command, capture_output=True).stdout)


def choose(browser: Browser, select: str, value: str) -> None:
    browser.js(f"$('#{select}').value = '{value}'; $('form').dispatchEvent(new Event('input'))")


def check(browser: Browser) -> None:
    browser.open(Path("audit.html"))
    for select, value in ("namespace", "team-3"), ("source", "a/seven"):
        choose(browser, select, value)
        assert browser.js("$('#count').textContent") == "375 / 15000"
        assert browser.js(f"{SHOWN}.length") == 200 and not browser.js("$('#first').hidden")
        choose(browser, select, "")

    browser.click("#search")
    browser.call("Input.insertText", text="<b>14999")
    [text] = browser.js(f"{SHOWN}.map((row) => row.closest('.case').innerText)")
    owner = "/registry/configmaps/team-39/owner-14999"
    assert f"Root cause: {owner}" in text and f"add {owner} to sync-equal-file.txt" in text, text
    assert not browser.errors, browser.errors


def main() -> None:
    write_page()
    browser = Browser(Path("profile").resolve())
    try:
        check(browser)
    finally:
        browser.close()


if __name__ == "__main__":
    main()
