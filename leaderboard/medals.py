def last_medal_ranks(teams: int) -> dict[str, int]:
    """The last rank that earns each medal. Counts round down."""
    if teams < 100:
        gold, silver, bronze = teams // 10, teams // 5, teams * 2 // 5
    elif teams < 250:
        gold, silver, bronze = 10, teams // 5, teams * 2 // 5
    elif teams < 1000:
        gold, silver, bronze = 10 + teams // 500, 50, 100
    else:
        gold, silver, bronze = 10 + teams // 500, teams // 20, teams // 10
    return {"gold": gold, "silver": silver, "bronze": bronze}


def medal_for(rank: int, teams: int) -> str | None:
    return next((medal for medal, last in last_medal_ranks(teams).items() if rank <= last), None)
