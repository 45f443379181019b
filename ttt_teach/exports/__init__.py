"""Files and pictures to take away: figures, worksheets, charts and the stand-alone page."""
