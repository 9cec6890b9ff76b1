import sandbox as sb

UNIT_ROOT = [
    sb.ADF(), sb.ADF(trend="ct", lags=2, form="rho"), sb.DFGLS(), sb.DFGLS(trend="ct", lags="maic"),
    sb.PhillipsPerron(), sb.ZivotAndrews(), sb.ZivotAndrews(trend="ct", lags=1),
    sb.NgPerron(), sb.NgPerron(trend="ct", form="MPT", lags="gts"), sb.PointOptimal(trend="ct"),
    sb.PhillipsPerron(kernel="qs"),
]  # fmt: skip
OTHERS = [
    sb.KPSS(), sb.KPSS(trend="ct"), sb.VarianceRatio(lags=4), sb.LjungBox(), sb.BoxPierce(),
    sb.LjungBox(robust=True), sb.McLeodLi(), sb.ARCHLM(), sb.JarqueBera(),
    sb.KPSS(kernel="parzen"),
]  # fmt: skip
EVERY_TEST = UNIT_ROOT + OTHERS
