import sandbox as sb
from sandbox.processes.charts import *
from widgets import experiment
from widgets.experiments.process_controls import *
def controls(form):
    declare_dynamics(form, 2)
    a=dict(n=form("n", sb.LENGTH), seed=form("seed", sb.SEED), view=form("view", sb.processes.ensemble.VIEW, "tabs"))
    declare_departures(form)
    return dict(process=process_from(form.values), **a)
@experiment("Explorer", controls, drag=dragged, layout="tool")
def explorer(process, n, seed, view):
    return [process.equation, [process.ensemble(n, seed=seed, view=view).chart(), roots_chart(process, True), triangle_chart(process.phi, True)], [acf_chart(process), pacf_chart(process)], [process.verdict.block(), sb.Table(["test","p"],[["a","b"]])]]
