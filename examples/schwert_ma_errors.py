"""Schwert's (1989) design: the size of the textbook's unit-root tests when the steps are MA(1)."""

import sandbox as sb

study = sb.Study(
    processes=sb.grid(sb.ARIMA, d=1, theta=[-0.8, -0.5, 0, 0.5, 0.8]),
    tests={
        "ADF, short lags": sb.ADF(lags="schwert4", null="finite"),
        "ADF, long lags": sb.ADF(lags="schwert12", null="finite"),
        "Phillips-Perron": sb.PhillipsPerron(lags="schwert4", null="finite"),
        "DF-GLS, MAIC": sb.DFGLS(lags="maic", null="finite"),
    },
    n=[50, 100, 250, 500],
)
results = study.run()
print(results)
results.plot(x="theta").savefig("schwert.pdf")
