"""What `run` prints."""

from typing import Any

from cla_tui.cli import output
from cla_tui.core.abilities import Evaluation, Testable
from cla_tui.runs.run import Run


def _spoken(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "–" if value is None else f"{value:.6g}" if isinstance(value, float) else str(value)


def print_report(run: Run, test: Evaluation | None, *, as_json: bool) -> None:
    model, notes = run.model, run.notes
    findings = run.findings | ({} if run.solved is None else {"solved": run.solved})
    data: dict[str, Any] = {"problem": run.params["problem"], "seed": run.seed, "steps": run.steps}
    data |= {"params": run.params, "metrics": run.metrics} | findings
    fields = output.parameter_fields(run.params) | {model.step_name.lower(): str(run.steps)}
    fields |= {metric.name: metric.text(run.metrics[metric.name]) for metric in model.metrics}
    fields |= {name.replace("_", " "): _spoken(value) for name, value in findings.items()}
    if isinstance(model, Testable):
        data |= {"rules": str(run.rules), "kept_generation": run.kept_generation}
        fields |= {"kept": f"{model.step_name.lower()} {run.kept_generation}", **output.rule_fields(run.rules)}
        if test:
            data["test"] = output.test_json(test)
            fields |= output.test_fields(test, model.conditions(test.cases))
    if as_json:
        output.print_json(data | ({"notes": notes} if notes else {}))
    else:
        output.print_fields(fields)
        output.print_notes(notes)
