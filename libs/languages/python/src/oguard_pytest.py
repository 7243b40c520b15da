"""Tells oguard which files pytest would collect, or how each test in them fared."""

import json
import os
import re

import pytest

# A test may start pytest itself, and that run must not report to us.
LIST = os.environ.pop("OGUARD_PYTEST_LIST", None)
REPORT = os.environ.pop("OGUARD_PYTEST_REPORT", None)
COVERAGE = os.environ.pop("OGUARD_PYTEST_COVERAGE", None)
JOURNAL = os.environ.pop("OGUARD_JOURNAL", None)

listed = set()
files = {}
tests = {}
collectors = {}
# By file, the tests that have yet to end. Under xdist only the workers know them, so it stays empty.
left = {}


def note(entry=None):
    """Adds to the journal, from which a run that is cut short is read. An empty line shows progress."""
    if JOURNAL and REPORT:
        with open(JOURNAL, "a", encoding="utf-8", errors="replace") as out:
            out.write((json.dumps(entry, ensure_ascii=False) if entry else "") + "\n")


def path_of(node):
    return str(getattr(node, "path", None) or node.fspath)


def file_at(path):
    return files.setdefault(path, {"file": path, "tests": [], "errors": [], "durationMs": 0})


def test_at(path, nodeid, line):
    if nodeid not in tests:
        names, bracket, case = nodeid.partition("::")[2].partition("[")
        titles = names.split("::")
        titles[-1] += bracket + case
        tests[nodeid] = {"path": titles, "status": "skipped", "line": (line or 0) + 1, "errors": []}
        file_at(path)["tests"].append(tests[nodeid])
    return tests[nodeid]


@pytest.hookimpl(hookwrapper=True)
def pytest_load_initial_conftests(early_config):
    if COVERAGE:
        # The total is still measured, and no report is written into the repository.
        early_config.known_args_namespace.cov_report = {"": None}
    else:
        # A subset cannot meet a coverage threshold.
        early_config.known_args_namespace.no_cov = True
    yield


@pytest.hookimpl(hookwrapper=True)
def pytest_collect_file():
    outcome = yield
    found = outcome.get_result()
    if LIST:
        packages = [node for node in found if isinstance(node, pytest.Package)]
        listed.update(path_of(node) for node in found if node not in packages)
        outcome.force_result(packages)


def pytest_collectstart(collector):
    collectors[collector.nodeid] = path_of(collector)


def pytest_collectreport(report):
    path = collectors.get(report.nodeid)
    if not path or not os.path.isfile(path):
        return
    errors = file_at(path)["errors"]
    if report.failed:
        text = str(report.longrepr)
        said = re.findall(r"^E +(.+)", text, re.M)
        frames = re.findall(r"^(\S[^\n]*?\.py):(\d+)", text, re.M)
        stack = "\n".join("%s:%s" % (os.path.abspath(name), line) for name, line in reversed(frames))
        errors.append({"message": said[-1] if said else text, "stack": stack})
    elif report.skipped:
        test_at(path, report.nodeid + "::(the whole file)", 0)


def pytest_collection_finish(session):
    # Each counts as skipped until it has run, since a test can end the session with status 0.
    pytest_deselected(session.items)
    for item in session.items:
        left[path_of(item)] = left.get(path_of(item), 0) + 1


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_protocol(item):
    path = path_of(item)
    note({"started": path})
    yield
    left[path] = left.get(path, 0) - 1
    note({"ended": files[path]} if left[path] == 0 else {"paused": path})


def pytest_deselected(items):
    for item in items:
        test_at(path_of(item), item.nodeid, item.location[1])


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(item, call):
    # Under xdist these reach the main process with the report.
    report = (yield).get_result()
    report.oguard_file = path_of(item)
    frames = reversed(call.excinfo.traceback) if call.excinfo and report.failed else []
    report.oguard_stack = "\n".join("%s:%d" % (frame.path, frame.lineno + 1) for frame in frames)


def pytest_runtest_logreport(report):
    note()
    path = getattr(report, "oguard_file", None)
    if not path:
        return
    test = test_at(path, report.nodeid, report.location[1])
    files[path]["durationMs"] += report.duration * 1000
    if report.failed:
        crash = getattr(report.longrepr, "reprcrash", None)
        test["status"] = "failed"
        test["errors"].append({"message": crash.message if crash else str(report.longrepr), "stack": report.oguard_stack})
    elif report.when == "call" and report.passed and not hasattr(report, "wasxfail") and not test["errors"]:
        test["status"] = "passed"


def pytest_sessionfinish(session, exitstatus):
    if exitstatus == 5:  # No test was collected, which the report shows.
        session.exitstatus = 0
    if LIST or REPORT:
        with open(LIST or REPORT, "w", encoding="utf-8") as out:
            json.dump(sorted(listed) if LIST else list(files.values()), out)
