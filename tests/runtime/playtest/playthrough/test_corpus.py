"""The benchmark's cases stay in step with its games."""

from benchmarks.playthrough.corpus import PLAYER, trials


def test_every_fault_changes_its_file_and_names_a_code():
    faults = [trial for trial in trials() if trial.group not in ("sound", "cheats")]
    assert len(faults) >= 40
    for trial in faults:
        with trial.case.files() as files:
            original = trial.case.folder / trial.entry.file
            assert files[trial.entry.file].read_text() != original.read_text(), trial.case.name
            assert PLAYER in files
        assert trial.entry.codes, trial.case.name
