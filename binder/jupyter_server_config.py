"""Puts `sandbox serve` at sandbox/ under a Jupyter server, through jupyter-server-proxy."""

c = get_config()  # noqa: F821 (Jupyter provides it)
c.ServerProxy.servers = {
    "sandbox": {
        "command": [
            *("sandbox", "serve", "--no-browser"),
            *("--port", "{port}", "--url", "{base_url}sandbox/"),
        ],
        "absolute_url": True,
        "request_headers_override": {
            # Jupyter has checked the visitor's login and origin; its public name is not known here.
            "Host": "localhost",
            "Origin": "http://localhost",
            # Any traffic counts as activity, so an unused page must make none, or it is not culled.
            "Sandbox-Quiet": "yes",
        },
        "timeout": 120,
        "launcher_entry": {"title": "Stochastic sandbox"},
    }
}
