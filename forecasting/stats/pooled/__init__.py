"""The pooled small-area model. docs/pooled-model.md explains it."""

from forecasting.stats.pooled.model import simulate
from forecasting.stats.pooled.options import Pooled

__all__ = ["Pooled", "simulate"]
