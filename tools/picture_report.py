"""Makes the README's picture anew: `python -m tools.picture_report`, in the tools' environment."""

import subprocess

from tools.servers.browser import start_chromium
from tools.servers.installed import ROOT

CHECK = ["check", "examples/flights.csv", "--suite=examples/flights.yaml", "--format=html"]

if __name__ == "__main__":
    program = ROOT / "build/release/fireline"
    report = subprocess.check_output([program, *CHECK, "--examples=3"], cwd=ROOT, text=True)
    with start_chromium() as browser:
        page = browser.new_page(viewport={"width": 1000, "height": 800}, device_scale_factor=1.5)
        page.set_content(report)
        for rule in ("a flight number", "dest is in"):
            page.locator("summary", has_text=rule).click()
        page.mouse.move(0, 0)
        page.screenshot(path=ROOT / "docs/report.png")
