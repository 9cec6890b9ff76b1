"""Box-Pierce against Ljung-Box by the χ² table: size, and power at equal size."""

import sandbox as sb

study = sb.Study(
    processes={"noise": sb.WhiteNoise(), "AR(0.3)": sb.AR(phi=0.3)},
    tests={test.name: test.textbook() for test in (sb.BoxPierce(), sb.LjungBox())},
    n=[20, 50, 100],
    replications=50_000,
)
results = study.run()
print(results, results.difference("Ljung-Box", "Box-Pierce"), sep="\n\n")
print(results.to_latex(null="noise"))
results.plot("discrepancy").savefig("portmanteau.pdf")
