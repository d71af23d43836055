#!/usr/bin/env python3
"""Uses the reports that report.sh wrote, as their readers would."""
import json
import os
import re
from pathlib import Path
from typing import Any

from browser import Browser


def entries_of(out: str) -> list[Any]:
    return list(json.loads(Path(out, "plan.json").read_text())["entries"])


def visible(browser: Browser, selector: str) -> list[str]:
    return list(browser.js(f"$$({json.dumps(selector)}).filter((each) => each.checkVisibility())"
                           ".map((each) => each.textContent)"))


def search(browser: Browser, text: str) -> list[str]:
    browser.js("$('#search').focus(); $('#search').select()")
    browser.call("Input.insertText", text=text)
    return visible(browser, "#entries .line")


def picture(browser: Browser, name: str) -> None:
    if "SCREENSHOTS" in os.environ:
        browser.save(Path(os.environ["SCREENSHOTS"], name))


def luminance(colour: str) -> float:
    red, green, blue = ((float(part) / 255) ** 2.2 for part in re.findall(r"[\d.]+", colour)[:3])
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)


def check_look(browser: Browser, out: str, width: int, scheme: str) -> None:
    browser.open(Path(out, "report.html"), width, scheme)
    picture(browser, f"{out}-{width}.png")
    page = luminance(browser.js("getComputedStyle(document.body).backgroundColor"))
    assert (page < 0.5) == (scheme == "dark")
    for selector in ("h1", ".lede", "nav a", ".verdict strong", ".tag.moved", ".tag.kept"):
        ink = luminance(browser.js(f"getComputedStyle($('{selector}')).color"))
        assert (max(ink, page) + 0.05) / (min(ink, page) + 0.05) >= 4.5, f"{selector} is faint"
    assert width < 1000 or browser.js("$('nav').getBoundingClientRect().bottom < innerHeight")
    assert sum(map(int, visible(browser, ".flow li b"))) == len(entries_of(out))
    assert browser.js("window.injected === undefined && !$('img')"), "a rule became markup"
    assert not browser.js("$$(`[src], link:not([href^='data:'])`).length"), "it loads something"
    for link in set(browser.js("$$('a').map((link) => link.getAttribute('href'))")):
        assert browser.js(f"!!$('{link}')") if link[0] == "#" else Path(out, link).exists(), link

    browser.js("$$('details:not(.more)').slice(0, 60).forEach((each) => { each.open = true; })")
    cut = browser.js("$$('html, section, .flow li, .flow li > *, .line > *').filter((each) =>"
                     "each.checkVisibility() && each.scrollWidth > each.clientWidth + 1)"
                     ".map((each) => each.outerHTML.slice(0, 200))")
    assert not cut, cut


def check_owner(browser: Browser) -> None:
    """A click in the picture leads to everything about the product."""
    for target in (".flow svg a[href='#product-tekton']", ".flow li a[href='#product-tekton']"):
        browser.open(Path("example/report.html"))
        browser.click(target)
        browser.wait_for("Math.abs($('#product-tekton').getBoundingClientRect().top) < 50")
    picture(browser, "product.png")
    own = [entry for entry in entries_of("example") if entry["product"] == "tekton"]
    assert len(visible(browser, "#product-tekton .line:not(.held)")) == len(own)
    assert visible(browser, "#product-tekton [data-fate=guard]")
    assert visible(browser, "#product-tekton a") == ["products/tekton/PR.md"]


def check_search(browser: Browser) -> None:
    browser.open(Path("example/report.html"))
    browser.click("#search")
    box = "$('#search').getBoundingClientRect().toJSON()"
    place = browser.js(box)
    for written in ("/registry/secrets/cpaas-system/",
                    "  /registry/secrets/{{.Release.Namespace}}/",
                    "/registry/secrets/{{ .Release.Namespace }}/"):
        assert search(browser, written)[0].startswith("74 /registry/secrets/cpaas-system/ ")
    picture(browser, "search.png")
    assert search(browser, "152")[0].startswith("152 ")
    guard = browser.js("$('.held code').textContent")
    assert any("Without it" in row for row in search(browser, guard.upper())[:3])
    assert search(browser, "no such text anywhere") == []
    assert browser.js(box) == place, "the box moved"

    # The owner's filter by keyboard, and then away from the page and back.
    search(browser, "secrets")
    browser.press("Tab")
    browser.call("Input.dispatchKeyEvent", type="char", text="t")
    rows = visible(browser, "#entries .line")
    assert rows and all("tekton" in row and "secrets" in row for row in rows), rows
    browser.call("Page.navigate", url="about:blank")
    browser.wait_for("location.href === 'about:blank'")
    browser.js("history.back()")
    browser.wait_for("$('#search')?.value === 'secrets' && $('#owner').value === 'tekton'")
    assert visible(browser, "#entries .line") == rows


def check_folds(browser: Browser) -> None:
    browser.open(Path("large/report.html"))
    before = len(visible(browser, "#all .line"))
    browser.js("$('#all summary').focus()")
    browser.press("Enter")
    assert len(visible(browser, "#all .line")) > before
    assert browser.js("document.activeElement === $('#all summary')"), "the focus is lost"
    assert len(search(browser, "onerror=window.injected")) == 50
    assert visible(browser, "#count b") == ["201"]

    # A fold of layers stands where its rows belong.
    order = browser.js("$$('#layers .layer').map((row) => Number(row.firstChild.textContent))")
    assert order == list(range(1, 202))
    assert browser.js("$$('#layers summary, #layers .baseline').filter((each) =>"
                      "each.checkVisibility()).map((each) => each.tagName)") == [
                          "SUMMARY", "DIV", "SUMMARY"]

    # A text fragment searches as "find in page" does.
    browser.call("Page.navigate", url=browser.js("location.href") + "#:~:text=z199/product%2D199")
    browser.wait_for("$$('details[open]').some((each) => each.textContent.includes('z199/'))")


def check_print(browser: Browser) -> None:
    browser.open(Path("example/report.html"), 700)
    search(browser, "tekton")
    picture(browser, "print.pdf")
    browser.call("Emulation.setEmulatedMedia", media="print")
    assert len(visible(browser, "#entries .line")) == len(entries_of("example"))
    for selector in (".product .held", ".hazard", ".layer"):
        assert len(visible(browser, selector)) == browser.js(f"$$('{selector}').length") > 0


def main() -> None:
    browser = Browser(Path("profile").resolve())
    try:
        for out, width, scheme in (("example", 1280, "light"), ("example", 390, "dark"),
                                   ("chinese", 1280, "dark"), ("chinese", 390, "light"),
                                   ("large", 390, "light")):
            print(f"-- {out}, {scheme}, {width} pixels wide", flush=True)
            check_look(browser, out, width, scheme)
        for check in (check_owner, check_search, check_folds, check_print):
            print(f"-- {check.__name__}", flush=True)
            check(browser)
        assert not browser.errors, browser.errors
    finally:
        browser.close()


if __name__ == "__main__":
    main()
