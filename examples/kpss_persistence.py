"""The textbook's KPSS rejects a true null far too often when a stationary series is persistent."""

import sandbox as sb

study = sb.Study(
    processes=sb.grid(sb.AR, phi=[0, 0.5, 0.8, 0.9, 0.95]),
    tests={
        rule: sb.KPSS(lags=rule, null="asymptotic") for rule in ("schwert4", "schwert12", "auto")
    },
    n=[50, 100, 250, 1000],
)
results = study.run()
print(results.size_check()[["phi", "test", "n", "rate", "se", "verdict"]].to_string(index=False))
results.plot("heatmap").savefig("kpss.pdf")
