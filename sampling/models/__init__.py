from sampling.models.sample import Area, Person, SampledBooth, Wave

__all__ = ["Area", "Person", "SampledBooth", "Wave"]
