"""Made-up names of people and towns."""

import itertools

import numpy as np
import polars as pl

_GIVEN = """
    Abel Anders Ansel Arlo Bastian Benno Bruno Caspian Cato Cosimo Dario Davin Edvin Elio Emeric
    Enzo Ewan Fabian Ferran Florian Gideon Hamish Idris Ilario Imre Ivo Jarek Jonas Jory Kasimir
    Kenzo Lander Leander Linus Lucan Magnus Marek Matis Milo Nevin Niko Odin Orin Oskar Pavo
    Quentin Rafe Remy Rohan Ruben Sandro Silas Soren Tariq Teo Tobin Ulric Valter Vito Wendel
    Xavi Yannis Yusuf Zeno
"""
_SURNAME_STARTS = """
    Alder Ambr Arv Bask Belm Brand Calv Castr Corv Dalm Delv Drav Elv Esk Falk Fenn Galv Gard Halv
    Hest Ister Jarv Kald Kest Larm Lind Malv Merr Norv Olm Orr Pell Quill Rask Rov Selv Sorr Tarn
    Tolv Ulm Vard Vess Wend Yarr Zand
"""
_SURNAME_ENDS = "ander ani ard aro eau edo enko escu etti ian ik ino on oni osa ovic quist ez"
_TOWN_STARTS = """
    Amber Aspen Bram Cinder Clover Copper Elder Ember Fallow Fern Gale Harrow Hazel Heron Ivory
    Juniper Lark Linden Maple Marl Mistle Otter Pebble Quince Raven Rowan Saffron Sorrel Tansy
    Thistle Willow Wren
"""
_TOWN_ENDS = "bay cliff cove gate haven mere mont port reach vale"


def people(count: int, rng: np.random.Generator) -> pl.Series:
    """Distinct full names. Surnames are distinct too, and double-barrelled once they run out."""
    surnames = _compounds(_SURNAME_STARTS, _SURNAME_ENDS, rng)
    given = pl.Series(_GIVEN.split())
    names = given.gather(rng.integers(len(given), size=count)) + " "
    barrels = 1
    while len(surnames) ** barrels < count:
        barrels += 1
    number = rng.choice(len(surnames) ** barrels, count, replace=False)
    for barrel in range(barrels):
        number, which = np.divmod(number, len(surnames))
        names = names + ("-" if barrel else "") + surnames.gather(which)
    return names.alias("player")


def towns(count: int, rng: np.random.Generator) -> pl.Series:
    """Distinct names of towns."""
    return _compounds(_TOWN_STARTS, _TOWN_ENDS, rng).head(count)


def _compounds(starts: str, ends: str, rng: np.random.Generator) -> pl.Series:
    words = pl.Series(map("".join, itertools.product(starts.split(), ends.split())))
    return words.gather(rng.permutation(len(words)))
