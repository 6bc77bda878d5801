"""How people spell moves, set-ups and results. What the squares mean is the core's business."""

import re

# These go into verbose patterns too, so a space is written [ ].
NUMERIC_MOVE = r"[0-9]{1,9}+(?:(?:[ ]?+[-xX][ ]?+|:|[ ]:[ ])[0-9]{1,9}+(?![0-9])){1,30}+"
ALGEBRAIC_MOVE = r"\b[a-hA-H][1-8](?:(?:[ ]?[-xX:][ ]?)?[a-hA-H][1-8]){1,30}\b"
MOVE_NUMBER = r"[0-9]{1,9}+\s?(?:\.{1,3}|…)(?:\s?\.\.\.)?"
RESULT = (
    r"(?:(?:1/2|½|0[.,]5)\s?[-:]\s?(?:1/2|½|0[.,]5)"
    r"|[012][ ]?-[ ]?0|0[ ]?-[ ]?[12]|1[ ]?-[ ]?1|1:0|0:1)"
    r"(?![0-9]|[ ]?[-x:][ ]?[0-9])"
)
_PIECE = r"K?(?:[0-9]{1,9}(?:-[0-9]{1,9})?|[a-h][1-8])"
_PIECES = rf"[ ]?:[ ]?[BWR](?:[ ]?{_PIECE}(?:[ ]?,[ ]?{_PIECE}){{0,99}})?"
# The second form is a FEN with a slip in it, which the core will name.
FEN = (
    rf"(?i:(?<!\w)[BWR?](?:(?>{_PIECES},?{_PIECES}(?::[HF][0-9]{{1,9}}){{0,2}})(?!,?[\w:-])"
    r"|[ ]?:[ ]?[BWR](?=K?[a-h]?[0-9]|:)[^\s\"]{0,500}))"
)
PIECE_LIST = (
    r"(?i:(?:black|white|red)(?:[ ](?:men|kings?|pieces))?(?:[ ]on)?[ ]?:?[ ]?"
    r"K?[0-9]{1,2}(?:[ ]?,[ ]?K?[0-9]{1,2}){1,31}(?![0-9x-])"
    r"|(?<!\w)[BW]K?[0-9][-0-9,K]{0,200}+[:; ][ ]?[BW]K?[0-9][-0-9,K]{0,200}+)"
)

MOVE = re.compile(rf"(?<![0-9]){NUMERIC_MOVE}|{ALGEBRAIC_MOVE}")
# Two squares with a wrong sign or none, a letter for a digit, or half a move.
BROKEN_MOVE = re.compile(
    r"""(?<![\w./:-])K?(?:
        [0-9]{1,2}(?:[ ]|[ ]to[ ]|[-=>_~+*→]{1,3})K?[0-9]{1,2}
      | [0-9lIO]{1,2}[-x][0-9lIO]{1,2} | [0-9]{1,2}[-x] | [a-h][1-8][-x]\w{0,2}
    )(?![\w/:%-]|[.,][0-9])""",
    re.VERBOSE,
)
CHESS_MOVE = re.compile(
    r"(?:[KQRBN][a-h1-8]?x?|[a-h]x)?[a-h][1-8](?:=[QRBN])?[+#!?]*|O-O(?:-O)?[+#!?]*"
)

_SIGN = re.compile(
    r"[\u2010-\u2015\u2212\xd7](?:(?<=[0-9½].)|(?<=[0-9½]\s.))(?=\s?(?:[0-9½]|[a-h][1-8]))"
)
_RESULTS = {
    "1-0": r"1[-:]0",
    "0-1": r"0[-:]1",
    "1/2-1/2": r"(1/2|½|0[.,]5)([-:]\1)?|drawn?|=",
    "2-0": "2-0",
    "0-2": "0-2",
    "1-1": "1-1",
    "0-0": "0-0",
}


def plain_signs(text: str) -> str:
    """Word processors turn the signs between squares into typographic ones."""
    if text.isascii():
        return text
    return _SIGN.sub(lambda sign: "x" if sign[0] == "\xd7" else "-", text)


def standard_result(text: str, first_mover: str = "black") -> str | None:
    """PDN's spelling of a result, or None if `text` is not one."""
    if text in _RESULTS:
        return text
    text = "".join(text.lower().split()).rstrip(".")
    if winner := re.fullmatch("(?:black|red|(white))w(?:ins|on)", text):
        return "1-0" if (winner[1] or "black") == first_mover else "0-1"
    return next((name for name, forms in _RESULTS.items() if re.fullmatch(forms, text)), None)
