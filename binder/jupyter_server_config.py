"""Puts `sandbox serve` at sandbox/ under a Jupyter server, through jupyter-server-proxy."""

c = get_config()  # noqa: F821 (Jupyter provides it)
c.ServerProxy.servers = {
    "sandbox": {
        "command": [
            *("sandbox", "serve", "--no-browser"),
            *("--port", "{port}", "--url", "{base_url}sandbox/"),
        ],
        "absolute_url": True,
        # Jupyter has checked the visitor's login and origin; its public name is not known here.
        "request_headers_override": {"Host": "localhost", "Origin": "http://localhost"},
        "timeout": 120,
        "launcher_entry": {"title": "Stochastic sandbox"},
    }
}
