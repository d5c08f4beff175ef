"""Stage: record kicks on the USARSim stand-in, through its socket, as a profile's raw logs."""

from pitchfit.recording.output import launches_path
from pitchfit.recording.session import Plan, record_launches
from pitchfit.usarsim.settings import UsarsimSettings
from pitchfit.usarsim.stand_in import HOST, StandInServer
from pitchfit.workflow.stage import Profile, run, section


def stage(profile: Profile) -> None:
    settings = section("usarsim", UsarsimSettings)
    ini = settings.server_section()
    rule = ini.rule(settings.units_per_metre)
    with StandInServer(settings.stand_in_settings(), ini, lockstep=True).running() as port:
        for seed, name in enumerate("ab", start=2 * settings.seed):
            path = profile.raw / f"stand_in_{name}.log"
            plan = Plan(settings.kicks, seed, usarsim_rule=rule, z_down=settings.z_down)
            record_launches(path, plan, (HOST, port))
            # A capture holds its own commands, and everything in this folder is read as a log.
            launches_path(path).unlink()


if __name__ == "__main__":
    run(stage)
