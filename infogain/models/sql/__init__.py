"""Write a model as a SELECT that scores a table where it lives."""

from infogain.models.sql.columns import Columns
from infogain.models.sql.dialects import DIALECTS, size_warning
from infogain.models.sql.syntax import Syntax
from infogain.models.sql.writer import Rules, SqlWriter, Sum

__all__ = ["DIALECTS", "Columns", "Rules", "SqlWriter", "Sum", "Syntax", "size_warning"]
