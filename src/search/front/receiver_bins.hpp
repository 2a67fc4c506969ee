#pragma once

#include <span>
#include <vector>

#include "kernels/front/seek_front.hpp"

namespace raytrace::search {

/// Sorts one shot's receivers into bins of about one each, and appends where the bins start.
/// `first` is the number of the first among all the search's receivers.
kernels::ReceiverBins sort_into_bins(std::span<kernels::Receiver3d> receivers, int first, double least_side,
                                     std::vector<int>& starts);

}  // namespace raytrace::search
