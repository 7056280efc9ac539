"""What models send in place of a clean answer."""

import pytest
from pydantic import BaseModel, Field

from deercore.chat import BadReply, Moderated, UnusableReply
from deercore.errors import ModelError
from deercore.prompts import Prompt
from tests.deercore.chat.questions import GOOD, PROMPT, ask, ask_names
from tests.servers.chat import Raw, chat_server, completion, failure, in_turn, prompt_of


@pytest.mark.parametrize(
    "reply",
    [
        f'<think>Perhaps {{"names": ["cow"]}}?</think>\n{GOOD}',
        f'Perhaps {{"names": ["cow"]}}?\n</think>\n{GOOD}',
        f"```json\n{GOOD}\n```",
        f"Sure! Here is the {{answer}} [1]:\n```\n{GOOD}\n```\nAnything else?",
        '{"names": ["roe", "sika",],}',
        '["roe", "sika"]',
        completion([{"type": "text", "text": GOOD[:9]}, {"type": "text", "text": GOOD[9:]}]),
        completion([{"type": "thinking", "thinking": "hm"}, {"type": "text", "text": GOOD}]),
        completion(GOOD, reasoning_content='{"names": ["cow"]}'),
        completion(GOOD, reasoning='{"names": ["cow"]}'),
    ],
)
async def test_json_is_found_in_its_wrapping(make_run, reply):
    with chat_server(in_turn(reply)) as server:
        assert await ask_names(make_run()) == ["roe", "sika"]
    assert len(server.requests) == 1


async def test_a_copied_fence_is_no_part_of_the_reply(make_run):
    with chat_server(in_turn("Roe deer. </material>")):
        assert await make_run().chat.ask(PROMPT, str, role="write", max_tokens=50) == "Roe deer."


async def test_braces_and_commas_inside_strings_are_kept(make_run):
    with chat_server(in_turn({"names": ['a "}" b', "c, ]"]})):
        assert await ask_names(make_run()) == ['a "}" b', "c, ]"]


@pytest.mark.parametrize(
    ("reply", "feedback"),
    [
        ('<think>It could be {"names": ["cow"]}', "only thinking"),
        ('{"names": ["roe", "si', "Write less"),
        ('{"herds": [{"names": ["cow"]}, {"names": ["ox', "Write less"),
        (completion('{"names": ["cow"]}', "length"), "Write less"),
        ('{"animals": ["cow"]}', "names: Field required"),
        ('{"names": ["<text>"]}', "repeated the form"),
        ("Roe and sika.", "no JSON"),
    ],
)
async def test_a_bad_reply_is_asked_again_with_its_fault(make_run, reply, feedback):
    with chat_server(in_turn(reply, GOOD)) as server:
        assert await ask_names(make_run()) == ["roe", "sika"]
    assert feedback in prompt_of(server.requests[1])


async def test_attempts_are_bounded_and_each_is_a_single_turn_without_tools(make_run):
    with chat_server(in_turn("No.")) as server, pytest.raises(UnusableReply, match="no JSON"):
        await ask_names(make_run())
    assert len(server.requests) == 3
    for request in server.requests:
        assert [message["role"] for message in request["messages"]] == ["system", "user"]
        assert not {"tools", "tool_choice"} & request.keys()


async def test_wrong_fields_do_not_pass_as_an_object_of_defaults(make_run):
    class Lenient(BaseModel):
        lines: list[str] = Field(default_factory=list)

    with chat_server(in_turn({"script": ["Hello"]})), pytest.raises(UnusableReply, match="none of the fields"):
        await make_run().chat.ask_json(PROMPT, Lenient, role="write", max_tokens=50)


async def test_the_callers_own_check_is_fed_back(make_run):
    def no_cows(deer):
        if "cow" in deer.names:
            raise BadReply("A cow is no deer.")

    with chat_server(in_turn({"names": ["cow"]}, GOOD)) as server:
        assert await ask_names(make_run(), check=no_cows) == ["roe", "sika"]
    assert "A cow is no deer." in prompt_of(server.requests[1])


async def test_partial_text_loses_only_its_unfinished_line(make_run):
    with chat_server(in_turn(completion("One.\nTwo.\nThr", "length"))):
        assert await ask(make_run(), partial=True) == "One.\nTwo."


@pytest.mark.parametrize(
    "spent", [completion("", "length", reasoning_content="Let me see"), completion("<think>Let me see", "length")]
)
async def test_a_model_that_spends_the_cap_on_thinking_gets_room_for_it(make_run, spent):
    with chat_server(lambda request: "Roe." if request["max_tokens"] > 1000 else spent) as server:
        run = make_run()
        assert await ask(run, attempts=1) == "Roe."
        await ask(run, Prompt("", "Another?"))
    assert len(server.requests) == 3


EMPTY = [
    Raw({"choices": []}),
    Raw({"choices": None}),
    Raw({}),
    Raw({"choices": [{"index": 0, "message": None}]}),
    Raw({"error": {"message": "upstream fell over"}}),
    Raw("<html>Welcome</html>"),
    Raw('{"choices": [', headers={"Content-Type": "application/json"}),
    completion("   \n"),
    completion(None),
]


@pytest.mark.parametrize("empty", EMPTY)
async def test_an_empty_reply_is_tried_again(make_run, empty):
    with chat_server(in_turn(empty, "Roe.")):
        assert await ask(make_run()) == "Roe."


@pytest.mark.parametrize("empty", EMPTY)
async def test_lasting_empty_replies_are_a_clear_error(make_run, empty):
    with chat_server(in_turn(empty)) as server, pytest.raises(ModelError, match=r"empty replies.*OPENAI_BASE_URL"):
        await ask(make_run())
    assert len(server.requests) == 3


async def test_a_working_model_that_is_silent_on_one_prompt_does_not_end_the_run(make_run):
    with chat_server(in_turn("Roe.", " ")):
        run = make_run()
        await ask(run)
        with pytest.raises(UnusableReply):
            await ask(run, Prompt("", "Another?"))


@pytest.mark.parametrize(
    "declined",
    [
        failure(400, "Content Exists Risk"),
        failure(400, "Input data may contain inappropriate content.", code="DataInspectionFailed"),
        failure(400, "The request failed.", code="InputTextSensitiveContentDetected"),
        completion("", "content_filter"),
        completion(None, refusal="I cannot help with that."),
    ],
)
async def test_moderation_loses_one_question_and_not_the_run(make_run, declined):
    with chat_server(in_turn(declined, GOOD)) as server:
        run = make_run()
        with pytest.raises(Moderated):
            await ask_names(run)
        assert len(server.requests) == 1
        assert await ask_names(run) == ["roe", "sika"]
