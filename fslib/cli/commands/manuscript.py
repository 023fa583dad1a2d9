"""``fslib manuscript``: write a finished run up as a Word file, with its figures."""

from argparse import Namespace

from fslib.cli.output import remove_outdated, reserve, save_files
from fslib.cli.terminal import note, say
from fslib.report.manuscript import DOCUMENT, manuscript_files
from fslib.report.review import not_computed
from fslib.study.out_folder import open_material


def main(options: Namespace) -> None:
    reserve(options, [DOCUMENT])
    material = open_material(options.run)
    files = manuscript_files(material)
    save_files(options.out, files)
    remove_outdated(options.out, "figures/", files)
    if lacking := not_computed(material.result):
        note(f"Note: {lacking} Run the selection again in another folder.")
    say(f"Saved {options.out / DOCUMENT}, and its figures in {options.out / 'figures'}.")
