"""Two independent walks look related: Davidson and MacKinnon found 66.2% and 84.7%."""

import sandbox as sb

study = sb.Study(
    processes={"walk": sb.RandomWalk()},
    tests={"levels": sb.Regression(), "changes": sb.Regression(differences=1)},
    n=[50, 250],
    replications=100_000,
)
print(study.run())
