"""Tab-separated files, and the Markdown tables that the docs quote."""


def read_rows(path):
    header, *lines = path.read_text(encoding="utf-8").splitlines()
    return [dict(zip(header.split("\t"), line.split("\t"), strict=False)) for line in lines if line]


def as_row(fields):
    return "\t".join(map(str, fields))


def write_rows(path, header, rows):
    path.parent.mkdir(exist_ok=True)
    path.write_text("".join(f"{as_row(row)}\n" for row in [header, *rows]), encoding="utf-8")


def markdown(header, rows):
    lines = [f"| {' | '.join(map(str, row))} |" for row in [header, *rows]]
    return "\n".join([lines[0], "|---" * len(header) + "|", *lines[1:]])


def share(part, whole):
    return f"{part} of {whole} ({part / whole:.0%})" if whole else "none"
