from pitchfit.cli import main

main()
