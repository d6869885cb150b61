from netcord.cli.app import main

main()
