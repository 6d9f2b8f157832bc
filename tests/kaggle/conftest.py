import kaggle_environments
import pytest

import croprl_league


@pytest.fixture(params=["croprl_league.make", "kaggle_environments.make"])
def make(request):
    """Both ways to make the environment."""
    croprl_league.register()
    maker = croprl_league.make if request.param == "croprl_league.make" else kaggle_environments.make
    return lambda configuration=None, **options: maker("croprl", configuration, **options)
