"""Ng and Perron's (2001) design: size and local power under MA errors, with lags by AIC or MAIC."""

import sandbox as sb

RULES = {"AIC": "aic", "MAIC": "maic"}
processes = sb.grid(
    lambda c, theta, n: sb.ARMA(phi=1 - c / n, theta=theta, start=0),
    c=[0, 3.5, 7, 13.5],
    theta=[-0.8, -0.5, 0, 0.5, 0.8],
)
tests = {  # at asymptotic critical values, as in the paper
    name: sb.grid(lambda lags, test=test: test.replace(lags=lags, null="asymptotic"), lags=RULES)
    for name, test in {
        sb.Math(r"MZ_\alpha"): sb.NgPerron(),
        sb.Math("MP_T"): sb.NgPerron(form="MPT"),
        sb.Math("P_T"): sb.PointOptimal(),
        "DF-GLS": sb.DFGLS(),
    }.items()
}
results = sb.Study(processes, tests, n=[100, 250], replications=5000).run()

table = {
    "null": {"c": 0},  # each θ against its own null
    "envelope": "c",
    "panels": "c",
    "rows": ["n", "theta"],
    "names": {"c": sb.Math("c"), "lags": ""},
    "errors": False,
    "caption": "Size, and size-adjusted power against " + sb.Math(r"\rho = 1 - c/n"),
}
print(results.to_markdown(**table))
results.to_latex("ng_perron.tex", label="tab:ng-perron", **table)
names = {"theta": sb.Math(r"\theta"), "c": sb.Math("c")}
figure = results.plot(x="c", n=250, null={"c": 0}, panels="process", envelope="c", names=names)
figure.savefig("ng_perron.pdf")
