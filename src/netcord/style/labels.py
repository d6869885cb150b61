"""What each attribute is called in a chart or a sentence."""

from netcord.style.words import TRAIT_WORDS

LABELS = {
    **{trait: words.label for trait, words in TRAIT_WORDS.items()},
    "matches_won": "Matches won",
    "points_won": "Points won",
    "games_won": "Games won",
    "sets_won": "Sets won",
    "tiebreaks_won": "Tiebreaks won",
    "service_games_won": "Service games won",
    "return_games_won": "Return games won",
    "service_points_won": "Service points won",
    "first_serves_in": "First serves in",
    "first_serve_won": "First-serve points won",
    "second_serve_won": "Second-serve points won",
    "aces": "Aces",
    "aces_per_game": "Aces per service game",
    "ace_rate": "Aces per serve point",
    "double_fault_rate": "Double faults per serve point",
    "double_faults_per_game": "Double faults per service game",
    "aces_per_double_fault": "Aces per double fault",
    "break_points_faced_per_game": "Break points faced per game",
    "break_points_saved": "Break points saved",
    "first_return_won": "First-serve return points won",
    "second_return_won": "Second-serve return points won",
    "return_points_won": "Return points won",
    "aced_rate": "Aced per return point",
    "break_chances_per_game": "Break chances per return game",
    "break_points_converted": "Break points converted",
    "category": "Category",
    "draw_size": "Draw size",
    "surface": "Surface",
    "setting": "Indoor or outdoor",
    "nation": "Host nation",
    "court_speed": "Court speed",
}


def label(attribute: str) -> str:
    """An attribute's column name in words. A user's own column keeps its wording."""
    words = attribute.replace("_", " ")
    return LABELS.get(attribute, words[:1].upper() + words[1:])
