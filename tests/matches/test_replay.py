"""The replay, in a real browser."""

import html
import json
import re
import shutil
import subprocess

import pytest

from pitchfit.report import replay
from pitchfit.report.page import render
from pitchfit.report.parts import Section

USER = """<script>
addEventListener("load", async () => {
  const $ = selector => document.querySelector(selector), seen = {};
  const wait = ms => new Promise(done => setTimeout(done, ms));
  const canvas = $("canvas");
  function ball() {
    const pixels = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data;
    for (let i = 0; i < pixels.length; i += 4)
      if (pixels[i] === 255 && pixels[i + 1] === 235 && pixels[i + 2] === 59)
        return i / 4 % canvas.width / canvas.width;
  }
  const look = name => seen[name] = {
    time: $(".time").textContent, score: $(".score").textContent, ball: ball(),
    button: $(".play").textContent, event: $(".events .now")?.textContent,
    team: $(".name").textContent,
  };
  look("start");
  $(".play").click(); await wait(1000); look("playing");
  $(".speed").value = 4; await wait(1000); $(".play").click(); look("paused");
  await wait(1000); look("later");
  $(".mark.goal").click(); look("goal");
  $(".previous").click(); look("shot");
  const box = $(".timeline").getBoundingClientRect();
  $(".timeline").dispatchEvent(new MouseEvent("click", { clientX: box.left + box.width / 2 }));
  look("middle");
  $(".game").selectedIndex = 1; $(".game").dispatchEvent(new Event("change")); look("second");
  document.body.innerHTML = "<pre></pre>";
  $("pre").textContent = JSON.stringify(seen);
});
</script>"""


def seconds(view):
    minutes, rest = view["time"].split(":")
    return 60 * int(minutes) + float(rest)


@pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not installed")
def test_it_plays_pauses_speeds_up_and_jumps_without_a_network(analysed, tmp_path):
    odd = "</script><b>"
    games = [*analysed().games, *analysed(names=(odd, "Blues"), every=5).games]
    page = tmp_path / "report.html"
    page.write_text(render("game", [Section("Replay", [replay.replay_of(games)[0]])]) + USER)
    options = ["--headless", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage"]
    options += ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"]
    options += [f"--user-data-dir={tmp_path}/profile", "--window-size=800,700"]
    command = ["chromium", *options, "--virtual-time-budget=5000", "--dump-dom", page.as_uri()]
    dom = subprocess.run(command, capture_output=True, text=True, timeout=300, check=True).stdout
    seen = json.loads(html.unescape(re.search(r"<pre>(\{.*)</pre>", dom)[1]))

    assert (seconds(seen["start"]), seen["start"]["ball"]) == (0, pytest.approx(0.5, abs=0.01))
    assert seen["playing"]["button"] == "Pause"
    assert seconds(seen["playing"]) == pytest.approx(1, abs=0.5)
    assert seconds(seen["paused"]) - seconds(seen["playing"]) == pytest.approx(4, abs=1.5)
    assert seen["later"] == seen["paused"] and seen["paused"]["button"] == "Play"
    [goal] = (event for event in games[0].events if event.event == "goal")
    assert seconds(seen["goal"]) == pytest.approx(goal.game_time, abs=0.11)
    assert seen["goal"]["score"][0] == "1" and seen["goal"]["ball"] > 0.7
    assert seen["shot"]["score"][0] == "0" and "kick by Reds 9: hard" in seen["shot"]["event"]
    assert seconds(seen["middle"]) == pytest.approx(30, abs=0.3)
    assert (seen["second"]["team"], seconds(seen["second"])) == (odd, 0)


def test_frames_are_thinned_and_then_games_left_out_to_fit_the_page(analysed, monkeypatch):
    [game] = analysed().games
    whole = len(replay.replay_of([game])[0].matches)
    monkeypatch.setattr(replay, "MOST_BYTES", 2 * whole)
    for count, all_shown in ((4, True), (40, False)):
        packed, shown = replay.replay_of([game] * count)
        assert len(packed.matches) < 2.1 * whole and (shown == count) == all_shown
