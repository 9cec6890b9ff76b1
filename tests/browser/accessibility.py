from axe_playwright_python.sync_playwright import Axe


def serious_violations(page):
    """What axe-core finds serious or critical, as (rule, markup) pairs."""
    return [
        (violation["id"], node["html"][:200])
        for violation in Axe().run(page).response["violations"]
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"]
    ]
