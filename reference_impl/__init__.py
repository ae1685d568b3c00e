"""The course's worked examples, in NumPy alone.

Each lesson's functions are in the module named after it, such as `reference_impl.backprop`.
The names here put them to work on your own arrays.
"""

from reference_impl.autoencoder_network import Autoencoder, train_autoencoder
from reference_impl.mixture_parts import Differentiable, Mixture, mlp_part
from reference_impl.mixture_training import TrainedMixture, train_mixture, train_mixture_em
from reference_impl.network import Classifier, Network, Regressor, train_classifier, train_regressor
from reference_impl.rbf_network import RBFNetwork, train_rbf
from reference_impl.rnn_network import RecurrentNetwork, train_rnn
from reference_impl.training import DivergenceError, Training, minimize

__all__ = [
    "Autoencoder",
    "Classifier",
    "Differentiable",
    "DivergenceError",
    "Mixture",
    "Network",
    "RBFNetwork",
    "RecurrentNetwork",
    "Regressor",
    "TrainedMixture",
    "Training",
    "minimize",
    "mlp_part",
    "train_autoencoder",
    "train_classifier",
    "train_mixture",
    "train_mixture_em",
    "train_rbf",
    "train_regressor",
    "train_rnn",
]
