missed: list[str] = []


def report(work: str, figure: str, met: bool | None = None) -> None:
    """Print one figure. `met` is None where it has no target."""
    print(f"  {work:58} {figure}{'' if met is None else '  met' if met else '  MISSED'}", flush=True)
    if met is False:
        missed.append(work)
