"""The league's MuJoCo server, in this process and over its sockets."""
