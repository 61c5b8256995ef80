import pytest
from calling import LONDON, administrator, answer


@pytest.fixture
def api(context, tmp_path):
    with administrator(context, tmp_path) as client:
        yield client


@pytest.fixture
def home(api):
    """The path of home 1."""
    return f"/api/homes/{answer(api.post('/api/homes', json={'name': 'Mum', 'settings': LONDON}), 201)['id']}"
