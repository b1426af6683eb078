"""A ReFrame test of the installed benchmarks. docs/installing.md shows how to run it."""

import json
import os
import shlex
import subprocess
from typing import Any

import reframe as rfm
import reframe.core.builtins as builtins
import reframe.utility.sanity as sn

NPB_COMMAND = os.environ.get("NPB_COMMAND", "npb")
REPORT_NAME = "report.json"


def list_benchmark_names() -> list[str]:
    """Return the first column of `npb list`."""
    listing = subprocess.check_output([NPB_COMMAND, "list"], text=True)
    return [line.split()[0] for line in listing.splitlines()]


@rfm.simple_test
class NpbOpenclTest(rfm.RunOnlyRegressionTest):
    """Runs one benchmark, requires NASA's reference values, and records its rate and time."""

    benchmark = builtins.parameter(list_benchmark_names())
    problem_class = builtins.variable(str, value="A")
    #: As the DEVICE argument of a benchmark. An empty string selects the best device.
    device = builtins.variable(str, value="")
    #: As --repeat: a count, or "auto".
    repeat = builtins.variable(str, value="5")

    valid_systems = ["*"]
    valid_prog_environs = ["*"]
    tags = {"npb", "opencl"}
    sourcesdir = None
    executable = shlex.quote(NPB_COMMAND)
    keep_files = [REPORT_NAME]

    @builtins.run_before("run")
    def set_arguments(self) -> None:
        arguments = ["run", self.benchmark, "--class", self.problem_class]
        arguments += ["--repeat", self.repeat, "--json", REPORT_NAME]
        if self.device:
            arguments += ["--device", self.device]
        # ReFrame joins the options into a shell script without quoting them.
        self.executable_opts = [shlex.quote(argument) for argument in arguments] + self.executable_opts

    def read_report(self) -> dict[str, Any]:
        with open(os.path.join(self.stagedir, REPORT_NAME), encoding="utf-8") as report_file:
            return json.load(report_file)

    @builtins.sanity_function
    def assert_verified(self) -> Any:
        if not os.path.exists(os.path.join(self.stagedir, REPORT_NAME)):
            return sn.assert_true(False, f"the run wrote no {REPORT_NAME}; see its standard error")
        status = self.read_report()["verification"]["status"]
        return sn.assert_eq(status, "successful", "the verification status is '{0}', not '{1}'")

    @builtins.performance_function("Mop/s", perf_key="mops")
    def get_rate(self) -> float:
        return self.read_report()["mops"]

    @builtins.performance_function("s", perf_key="seconds")
    def get_median_seconds(self) -> float:
        return self.read_report()["seconds"]
