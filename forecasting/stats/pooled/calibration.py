"""A last correction of each posterior, from how it was seen to err on simulated surveys of real elections."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from forecasting.stats.pooled.options import Pooled
from forecasting.stats.pooled.posterior import Posterior
from forecasting.stats.pooled.state_arrays import StateArrays

# The constants are fitted mostly to assemblies. Seats of a million electors follow their state more closely.
ELECTORS = (400_000, 900_000)
FLATTENING = (0.0, 0.3)  # of the differences between a party's seats
LOCAL_SCALE = (0.5, 0.3)  # on the uncertainty of those differences that comes from shared effects
# Own effects are narrowed, to leave room for the lean, unless it is the seat's own interviews that set their spread.
OWN_WEIGHTS = (0.15, 0.35)
OWN_SCALE = (0.6, 1.0)
FULL_LEAN = 0.12  # with less, they are narrowed less


def calibrated(state: StateArrays, posterior: Posterior, options: Pooled) -> Posterior:
    """Draw each party's seats towards its state's mean. The uncertainty of that mean is left as it is."""
    size = np.log(np.median(state.electors))
    flattening, scale = (np.interp(size, np.log(ELECTORS), each) for each in (FLATTENING, LOCAL_SCALE))
    shares = state.shares(posterior.strengths())
    serious = np.minimum(state.party_mean(shares) / 0.2, 1) * state.organised[state.party]
    standing = np.log(shares + 0.01)
    pull = flattening * serious * (1 - posterior.own_weight) * (standing - state.party_mean(standing))
    own_scale = np.interp(state.seat_sum(shares * posterior.own_weight), OWN_WEIGHTS, OWN_SCALE)[state.seat]
    room = min(np.hypot(options.national_lean, options.state_lean) / FULL_LEAN, 1)
    members = sparse.csr_array((shares / state.party_sum(shares)[state.party], (state.party, np.arange(len(shares)))))

    def narrowed(loadings: np.ndarray) -> np.ndarray:
        return scale * loadings + (1 - scale) * (members @ loadings)[state.party]

    return replace(
        posterior,
        centre=posterior.centre - pull,
        own_scale=1 - room * (1 - own_scale),
        local=narrowed(posterior.local),
        national=narrowed(posterior.national),
    )
