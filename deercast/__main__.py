from deercast.cli.main import main

main()
