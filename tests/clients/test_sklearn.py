"""scikit-learn's estimators on its digits, against the same on NumPy."""

import pickle

import pytest
import sklearn
from checks import assert_same, fitted, resident
from client_checks import assert_close, no_downloads
from sklearn.datasets import load_digits
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import gpuarr as ga

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def digits():
    images, labels = load_digits(return_X_y=True)
    return fitted(images), labels


@pytest.fixture
def tolerance():
    return 1e-9 if ga.current_device().has_float64 else 1e-3


@pytest.fixture
def on_both(digits):
    """`on_both(program)` gives its results on the device and on NumPy.

    The dense core of an SVD or eigenproblem, a square of the features, may go to the host.
    """

    def on_both(program, cores):
        images, labels = digits
        on_device = resident(images), resident(labels)
        core_bytes = images.shape[1] ** 2 * images.itemsize
        dispatching = sklearn.config_context(array_api_dispatch=True)
        with dispatching, no_downloads(beyond=cores * core_bytes + 512):
            actual = program(*on_device)
        return actual, program(images, labels)

    return on_both


def assert_all_close(actual, expected, tolerance):
    for pair in zip(actual, expected, strict=True):
        assert_close(*pair, tolerance)


def test_standard_scaler(on_both, tolerance):
    def program(images, labels):
        scaler = StandardScaler()
        scaled = scaler.fit_transform(images)
        return scaled, scaler.inverse_transform(scaled)

    assert_all_close(*on_both(program, cores=0), tolerance)


def test_pca(on_both, tolerance):
    def program(images, labels):
        pca = PCA(10)
        reduced = pca.fit_transform(images)
        return reduced, pca.components_, pca.explained_variance_, pca.inverse_transform(reduced)

    assert_all_close(*on_both(program, cores=1), tolerance)


def test_ridge(on_both, tolerance):
    def program(images, labels):
        ridge = Ridge(solver="svd").fit(images, labels)
        return ridge.coef_, ridge.intercept_, ridge.predict(images)

    assert_all_close(*on_both(program, cores=1), tolerance)


def test_linear_discriminant_analysis(on_both, tolerance):
    def program(images, labels):
        model = LinearDiscriminantAnalysis().fit(images, labels)
        # The sign of each axis is arbitrary.
        axes = abs(model.transform(images))
        return model.predict(images), model.coef_, model.predict_proba(images), axes

    actual, expected = on_both(program, cores=2)
    assert_same(actual[0], expected[0])
    assert_all_close(actual[1:], expected[1:], tolerance)


def test_a_fitted_pipeline_is_saved_and_loaded(digits, tolerance):
    def program(images):
        model = make_pipeline(StandardScaler(), PCA(10)).fit(images)
        return pickle.loads(pickle.dumps(model)).transform(images)

    images, _ = digits
    with sklearn.config_context(array_api_dispatch=True):
        on_device = program(resident(images))
    assert_close(on_device, program(images), tolerance)
