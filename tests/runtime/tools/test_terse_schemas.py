"""A model is told only the limits that it could not guess, and all are still checked."""

import json

import pytest
from playloom.runtime.agents.tools.plan import ask_user
from playloom.runtime.records.errors import ToolError


def test_obvious_limits_are_checked_but_not_sent():
    sent = json.dumps(ask_user.spec().parameters)
    assert '"maxItems": 3' in sent and '"minItems": 2' in sent
    assert "additionalProperties" not in sent and '"minItems": 1' not in sent
    with pytest.raises(ToolError, match=r"`questions`.*at least 1.*`extra`"):
        ask_user.parse('{"questions": [], "extra": 1}')
