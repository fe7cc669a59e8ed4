"""Every link of the manual leads somewhere, and the README leads to every page."""
import re
import unittest
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
README = SOURCE / "README.md"
PAGES = sorted((SOURCE / "docs").glob("*.md"))


def links_in(page):
    targets = re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text(encoding="utf-8"))
    return [((page.parent / name).resolve() if name else page, anchor) for name, anchor in targets]


def anchors_in(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


class Links(unittest.TestCase):
    def test_each_leads_to_a_file_and_a_heading(self):
        broken = [f"{page.name}: {target.name}#{anchor}"
                  for page in [*SOURCE.glob("*.md"), *PAGES] for target, anchor in links_in(page)
                  if not target.exists() or (anchor and anchor not in anchors_in(target))]
        self.assertEqual(broken, [])

    def test_the_readme_lists_every_page(self):
        self.assertEqual(set(PAGES) - {target for target, _ in links_in(README)}, set())


if __name__ == "__main__":
    unittest.main()
