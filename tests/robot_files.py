"""The K1 as a stranger's model file, in which no joint has a name that pitchfit could know."""

import re
import shutil

from pitchfit.servers.rcsssmj.model import model_files


def disguised(name):
    return "x" + name[::-1]


def write_robot(folder, change=lambda text: text):
    shutil.copytree(model_files("K1")[0].parent, folder)
    path = folder / "robot.xml"
    names = re.compile(r"\b(?:[lr][al]|h)e\d(?=_(?:pos|vel|tau))|(?<=q_)(?:[lr][al]|h)j\d")
    path.write_text(change(names.sub(lambda found: disguised(found[0]), path.read_text())))
    return path
