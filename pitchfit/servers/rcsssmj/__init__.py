"""The league's MuJoCo server, `rcssservermj`."""
