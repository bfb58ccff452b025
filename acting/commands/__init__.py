"""The commands of the language, each a function in one table."""

from acting.commands import acts as acts
from acting.commands import chance as chance
from acting.commands import contexts as contexts
from acting.commands import explaining as explaining
from acting.commands import files as files
from acting.commands import inspection as inspection
from acting.commands import saved as saved
from acting.commands import settings as settings
from acting.commands import tracing as tracing
from acting.commands.table import COMMANDS as COMMANDS
from acting.commands.table import STATEMENTS as STATEMENTS
