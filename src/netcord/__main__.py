from netcord.cli.app import program

program()
