#pragma once

#include "input/value.hpp"

/// Arrays in a survey: a front end's own, or lists of lists.
namespace raytrace::input {

/// Turns an array into lists. False if it is too long for that.
bool spell_out(Node& array);

/// Turns every array into lists, except a field's `values` and the lists of picks.
void spell_out_arrays(const Value& root);

/// Whether it is the note that resolve_array leaves for a large array.
bool is_left_out(const Value& values);

/// A field's `values`.
std::shared_ptr<const formats::Array> read_array(const Value& values);

/// Leaves in the resolved survey the numbers of a small array. A large one leaves only a note with its
/// digest, which read_array refuses.
void resolve_array(const Value& values, const std::string& digest);

}  // namespace raytrace::input
