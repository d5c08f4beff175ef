"""MuJoCo's equations for one walking robot, compiled with its controller. Searches run on this.

It is several times quicker than MuJoCo because it knows less: there is no air and no ball, only the
feet touch the ground, and legs that meet are noticed and not stopped. So whatever a search finds
here is judged on MuJoCo or the server.
"""
