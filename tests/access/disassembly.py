"""Reads what nvdisasm prints, and says from that text what the decoder must find."""

import re
import struct
from dataclasses import dataclass

LISTED = re.compile(
    r"^(\S+):$|/\*([0-9a-f]{4,})\*/\s+(.*?) ?;\s+/\* 0x(\w{16}) \*/\n\s+/\* 0x(\w{16}) \*/"
    r'|//## File ".*", line (\d+)',
    re.M,
)
REGISTER = re.compile(r"U?R(\d+|Z)$")
PREDICATE = re.compile(r"U?P[0-6T]$")


@dataclass
class Instruction:
    text: str
    code: bytes
    function: str
    offset: int
    line: "int | None"
    distance: "int | None" = None

    def __post_init__(self):
        guard, opcode, rest = re.match(r"(?:@(\S+) )?(\S+) ?(.*)", self.text).groups()
        self.guard = guard or "PT"
        self.name, *self.modifiers = opcode.split(".")
        self.operands = [each.strip().replace(".reuse", "") for each in rest.split(",") if each]

    def has(self, *modifiers):
        return any(each in self.modifiers for each in modifiers)


def parse(listing):
    """Returns the instructions of `nvdisasm -c -hex`, with lines if it was given -g."""
    instructions, labels, waiting, function, line = [], {}, [], None, None
    for label, offset, text, low, high, number in LISTED.findall(listing):
        if label:
            waiting.append(label)
            function = label.removeprefix(".text.") if label.startswith(".text.") else function
        elif number:
            line = int(number)
        else:
            code = struct.pack("<QQ", int(low, 16), int(high, 16))
            instructions.append(Instruction(text, code, function, int(offset, 16), line))
            labels.update(dict.fromkeys(waiting, int(offset, 16)))
            waiting = []
    for each in instructions:
        target = re.search(r"`\((.*)\)", each.text)
        if target and target[1] in labels:
            each.distance = labels[target[1]] - each.offset - 16
    return instructions


def operand(text):
    """Returns an operand as access-tool shows it, with numbers cut to 32 bits."""
    negated, text = text[0] in "-~!", text.lstrip("-~!")
    if text in ("RZ", "URZ", "SRZ"):
        return 0
    if text in ("PT", "UPT"):
        return int(not negated)
    if text.startswith("0x"):
        return (-int(text, 16) if negated else int(text, 16)) % 2**32
    if constant := re.match(r"c\[(\w+)\] ?\[(\w+)\]", text):
        text = f"c{int(constant[1], 16)}:{0 if 'RZ' in constant[2] else int(constant[2], 16)}"
    return "-" * negated + text


ACCESSES = {
    "LD": ("load", "generic"),
    "LDG": ("load", "global"),
    "LDGSTS": ("load", "global"),
    "LDL": ("load", "local"),
    "LDS": ("load", "shared"),
    "LDSM": ("load", "shared"),
    "ST": ("store", "generic"),
    "STG": ("store", "global"),
    "STL": ("store", "local"),
    "STS": ("store", "shared"),
    "STSM": ("store", "shared"),
    "ATOM": ("atomic", "generic"),
    "ATOMG": ("atomic", "global"),
    "ATOMS": ("atomic", "shared"),
    "RED": ("atomic", "global"),
    "REDG": ("atomic", "global"),
}
CONSTANT_LOADS = ("LDC", "ULDC", "LDCU")


def size_of(each):
    if each.name in ("LDSM", "STSM"):
        return 16
    for modifier in each.modifiers:
        if size := re.fullmatch(r"(?:[USF]|BF)?(8|16|32|64|128|256)(?:x(\d))?", modifier):
            return int(size[1]) // 8 * int(size[2] or 1)
    return 4


def access(each):
    kind, space = ACCESSES[each.name]
    found = {"kind": kind, "space": space, "size": size_of(each)}
    found |= {"a": 0, "b": 0, "offset": 0, "scale": 1}
    for part in re.findall(r"\[([^]]*)\]", each.text)[-1].split("+"):
        register, _, suffix = part.partition(".")
        if "0x" in part:
            found["offset"] = int(part, 16)
        elif part.startswith("U"):
            found["b"] = operand(register)
        else:
            found["a"] = operand(register)
            found["wide_a"] = suffix == "64" or (not suffix and each.has("E"))
            found["scale"] = int(suffix[1:]) if suffix.startswith("X") else 1
    return found


def result_count(each):
    """Returns how many of the first operands are written."""
    if each.name in ("BAR", "BRA", "BRX", "CALL", "EXIT", "NANOSLEEP", "RET", "WARPSYNC", "BREAK"):
        return 0
    if each.name.endswith(("SETP", "SETP2", "PLOP3")) or each.name == "ELECT":
        return 2
    if each.name == "LDG" and each.has("256"):
        return 2
    if each.name.startswith("VOTE"):
        return len(each.operands) - 1
    if each.name == "FCHK":
        return 1
    kinds = "".join(
        "P" if PREDICATE.match(text) else "R" if REGISTER.match(text) else "-"
        for text in each.operands
    )
    return len(re.match("P*(RP*)?", kinds)[0])


def result_width(each):
    types = [modifier for modifier in each.modifiers if re.fullmatch(r"B?[USF]\d+", modifier)]
    if each.name == "LDSM":
        return int(each.modifiers[-1]) if each.modifiers[-1].isdigit() else 1
    if each.name in ACCESSES or each.name in CONSTANT_LOADS:
        return min(-(-size_of(each) // 4), 4)
    if each.name in ("CS2R", "CS2UR"):
        return 1 if each.has("32") else 2
    if each.name == "HGMMA":
        return int(each.modifiers[0].split("x")[1]) // 2
    if each.name == "HMMA":
        return 4 if each.has("F32") and not each.has("884") else 2
    pair = {
        "F2F": types[:1] == ["F64"],
        "F2I": each.has("S64", "U64"),
        "I2F": each.has("F64"),
        "FRND": each.has("F64"),
        "IMNMX": each.has("S64", "U64"),
    }.get(each.name.removeprefix("U"), each.has("64", "WIDE"))
    return 2 if pair or each.name in ("DADD", "DMUL", "DFMA", "LEPC") else 1


def writes(each):
    if each.name == "R2P":
        return {f"P{i}" for i in range(7) if int(each.operands[2], 16) >> i & 1}
    found = set()
    for text in each.operands[: result_count(each)]:
        if written := re.fullmatch(r"(U?[RP])(\d+)", text):
            width = result_width(each) if "R" in text else 1
            found |= {f"{written[1]}{int(written[2]) + i}" for i in range(width)}
    return found


ORDERS = ["F", "LT", "EQ", "LE", "GT", "NE", "GE", "T"]
COMBINATIONS = {"AND": 0xC0, "OR": 0xFC, "XOR": 0x3C}
DIVISION_STEPS = {
    "I2F.RP": "to_float",
    "I2F.U32.RP": "to_float",
    "MUFU.RCP": "reciprocal",
    "F2I.FTZ.U32.TRUNC.NTZ": "to_integer",
}
SPECIALS = {"SR_LANEID": 0} | {
    f"SR_{name}.{axis}": first + i
    for name, first in (("TID", 0x21), ("CTAID", 0x25))
    for i, axis in enumerate("XYZ")
}


def signature(each):
    """Returns an integer instruction's operation, the names of its operands, and its flags."""
    name = each.name.removeprefix("U")
    signed = not each.has("U32", "U64")
    wide = each.has("64", "S64", "U64")
    carry = {"continues": each.has("X")}
    if name == "LEA":
        operands = "a b c detail p" if each.has("HI") and not each.has("SX32") else "a b detail p"
        return "shift_add", operands, carry | {"high": each.has("HI"), "signed": each.has("SX32")}
    if name == "IMAD":
        operation = "multiply_long" if each.has("WIDE", "HI") else "multiply"
        return operation, "a b c p", carry | {"high": each.has("HI"), "signed": signed}
    if name == "SHF":
        flags = {"rightward": each.has("R"), "modular": each.has("W"), "high": each.has("HI")}
        return "shift", "a b c", flags | {"signed": signed, "detail": 64 if wide else 32}
    if name == "ISETP":
        (table,) = (COMBINATIONS[key] for key in each.modifiers if key in COMBINATIONS)
        flags = {"detail": ORDERS.index(each.modifiers[0]), "table": table, "wide": wide}
        return "compare", "a b p q", flags | {"signed": signed, "continues": each.has("EX")}
    if name == "SGXT" and "0x" in each.operands[-1]:
        return "extract", "a detail", {"signed": signed}
    if step := DIVISION_STEPS.get(".".join([name, *each.modifiers])):
        return (
            None if each.operands[1][0] in "-|" or "R" not in each.operands[1] else (step, "b", {})
        )
    if each.has("16x2", "S16x2", "U16x2"):
        return None
    return {
        "MOV": ("move", "b", {"wide": wide}),
        "SEL": ("select", "a b p", {"wide": wide}),
        "IADD3": ("add", "a b c p q", carry | {"wide": wide}),
        "IADD": ("add", "a b p", carry | {"wide": wide}),
        "VIADD": ("add", "a b", {}),
        "LOP3": ("logic", "a b c detail p", {}),
        "PLOP3": ("predicates", "a b c detail table", {}),
        "PRMT": ("permute", "a b c", {}),
        "IABS": ("absolute", "b", {}),
        "IMNMX": ("limit", "a b p", {"signed": signed, "wide": wide}),
        "VIMNMX": ("limit", "a b p", {"signed": signed}),
        "VIADDMNMX": ("limit", "a c b p", {"signed": signed}),
        "R2UR": ("any_lane", "a", {}),
    }.get(name)


def constant_load(each):
    bank, inside = re.search(r"c\[(\w+)\] ?\[(.*)\]", each.text).groups()
    index = next((part for part in inside.split("+") if "R" in part), "RZ")
    offset = next((int(part, 16) for part in inside.split("+") if "0x" in part), 0)
    found = {"operation": "constant", "a": operand(index), "b": f"c{int(bank, 16)}:{offset}"}
    return found | {"detail": size_of(each), "signed": each.has("S8", "S16")}


def control(each):
    if each.name == "BRA":
        return {"operation": "branch", "distance": each.distance}
    if each.name == "CALL" and each.has("REL") and not REGISTER.match(each.operands[0].split()[0]):
        return {"operation": "call", "distance": each.distance}
    if each.name == "BAR" and not each.has("ARV"):
        return {"operation": "barrier", "b": operand(each.operands[0])}
    names = {"BRX": "branch_indirect", "CALL": "call_far", "RET": "return"}
    names |= {"EXIT": "exit", "BPT": "exit"}
    return {"operation": names[each.name]} if each.name in names else {}


def fields(each):
    """Returns what access-tool must show, apart from the guard and the writes."""
    if each.name in ACCESSES:
        return {"operation": "memory"} | access(each)
    if each.name in CONSTANT_LOADS:
        return constant_load(each)
    if each.name in ("S2R", "S2UR") and each.operands[1] in SPECIALS:
        return {"operation": "special", "detail": SPECIALS[each.operands[1]]}
    if each.name in ("P2R", "R2P") and "0x" in each.operands[-1] and ".B" not in each.text:
        source, mask = map(operand, each.operands[-2:])
        return {"operation": "pack" if each.name == "P2R" else "unpack", "a": source, "b": mask}
    if known := signature(each):
        operation, names, flags = known
        sources = [text for text in each.operands[result_count(each) :] if "@" not in text]
        if len(sources) < len(each.operands) - result_count(each):
            return {"operation": operation}  # the linker fills in an operand
        operands = zip(names.split(), map(operand, sources), strict=False)
        return {"operation": operation} | flags | dict(operands)
    return control(each)
